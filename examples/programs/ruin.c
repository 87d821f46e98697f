// A gambler bets 1 at a time until ruined or at the goal. Usage: ruin START GOAL CHANCE SEED
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 5) {
    fprintf(stderr, "Usage: ruin START GOAL CHANCE SEED\n");
    return 2;
  }
  long money = atol(argv[1]);
  const long goal = atol(argv[2]);
  const double chance = atof(argv[3]);
  srand48(atol(argv[4]));

  long bets = 0;
  for (; money > 0 && money < goal; ++bets) money += drand48() < chance ? 1 : -1;
  printf("{\"measures\": {\"ruined\": %d, \"bets\": %ld}}\n", money == 0, bets);
  return 0;
}
