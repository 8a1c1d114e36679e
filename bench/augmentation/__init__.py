"""The experiment of Matos Veliz et al. (2019), on MultiLexNorm's Dutch."""
