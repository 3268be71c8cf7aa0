/* Prints the report on the driver, and then as much of it as fits in four bytes. */
#include <rnpp.h>
#include <stdio.h>

int main(void) {
  char whole[1024], start[] = "xxxxx";
  rnppGetDriverReport(NULL, sizeof whole);
  rnppGetDriverReport(whole, sizeof whole);
  rnppGetDriverReport(start, 4);
  printf("%s%s", whole, start);
  return start[4] != 'x';
}
