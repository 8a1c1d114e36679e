"""fstnorm inside other people's tools."""
