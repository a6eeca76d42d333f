"""Links go in; samples, pools, gold and scores come out. Nothing here needs Django."""
