// flags: -DSTORAGE=3
// with: Inputs/announced_pieces.c
// runs: apart
