"""The trees that weigh candidates, judge changes and restore capitals."""
