// flags: -DSTORAGE=0
// with: Inputs/announced_pieces.c
// runs: apart
