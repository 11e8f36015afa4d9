// flags: -DSTORAGE=1
// with: Inputs/announced_pieces.c
// runs: apart
