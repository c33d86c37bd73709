"""What one text holds: words, sentences, quantities, slots, parses."""
