"""The French paper's experiment: does normalizing a text improve its translation?"""
