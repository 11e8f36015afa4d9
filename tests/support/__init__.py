"""What the lit suite and the matrix share: building, running and judging checked programs."""
