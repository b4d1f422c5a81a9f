"""From sources to Quarto's pages: cells, their stored results, and what a change must reach."""
