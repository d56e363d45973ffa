"""Maps each request: its parts in rendered order, and how much of it a cache reuses."""
