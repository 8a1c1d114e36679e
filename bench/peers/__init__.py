"""fstnorm beside spelling correctors, on the same texts and the same core."""
