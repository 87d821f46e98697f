# Beverton-Holt growth. Reads lines of "name = value", and prints a CSV table of each year's stock.
{ setting[$1] = $3 }

END {
  print "year,stock"
  stock = setting["stock"]
  for (year = 0; year <= setting["years"]; year++) {
    printf "%d,%.12g\n", year, stock
    stock = setting["rate"] * stock / (1 + (setting["rate"] - 1) * stock / setting["capacity"])
  }
}
