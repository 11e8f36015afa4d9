"""The benchmark: real programs, built and timed under Belay and its peers. Run it with scripts/bench."""
