"""Links any named entity to Wikipedia. The linkers are here, the knowledge base in `kb`, and learning in `training`."""
