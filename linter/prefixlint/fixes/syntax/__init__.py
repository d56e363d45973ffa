"""What is written at a place, and the edits that change it and nothing around it."""
