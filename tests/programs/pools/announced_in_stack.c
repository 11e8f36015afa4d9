// flags: -DSTORAGE=2
// with: Inputs/announced_pieces.c
// runs: apart
