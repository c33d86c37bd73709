"""Finding the passages that two documents share: links, then passages, edges and scores."""
