"""Projects: their samples, phrases and answers, in the independent round and in consensus."""
