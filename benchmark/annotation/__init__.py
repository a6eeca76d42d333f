"""Annotators' answers, their agreement, and the consensus that turns them into gold."""
