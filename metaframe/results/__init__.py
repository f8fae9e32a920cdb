"""What a run leaves behind: the result, the model, and their files."""
