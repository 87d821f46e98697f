#!/bin/sh
# Wraps growth.awk, which knows nothing of deme: writes its input file, and reads its table.
# Usage: growth.sh RATE YEARS
set -eu

printf 'rate = %s\nyears = %s\ncapacity = 1000\nstock = 10\n' "$1" "$2" >settings.txt
awk -f growth.awk settings.txt >table.csv
stocks=$(tail -n +2 table.csv | cut -d , -f 2 | paste -s -d , -)
echo "{\"measures\": {\"last_stock\": ${stocks##*,}}, \"series\": {\"stock\": [$stocks]}}"
