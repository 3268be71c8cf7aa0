#include "camera.h"

#include <stdint.h>

static uint32_t next(uint32_t* state) { return (*state = *state * 1664525 + 1013904223) >> 16; }

static int holds(Box box, int x, int y) {
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/* The brightness at a point of the board. */
static int board(int x, int y, int missing_chip) {
  if (holds(MARK, x, y)) {
    int dx = x - MARK.x - MARK.width / 2, dy = y - MARK.y - MARK.height / 2;
    return dx * dx + dy * dy < 24 * 24 && (dx < 0) == (dy < 0) ? 230 : 50;
  }
  for (int chip = 0; chip < CHIP_COUNT; chip++) {
    if (holds(CHIPS[chip], x, y)) return chip != missing_chip ? 35 : x / 12 % 2 ? 210 : 110;
  }
  return y % 24 < 3 || x % 56 < 3 ? 160 : 110;
}

void take_frame(int frame, unsigned char* pixels) {
  uint32_t state = 2654435761u * frame;
  int left = BOARD.x, top = BOARD.y, missing_chip = -1;
  if (frame > 0) {
    left += (int)(next(&state) % (2 * PLAY + 1)) - PLAY;
    top += (int)(next(&state) % (2 * PLAY + 1)) - PLAY;
    if (frame % 40 == 0) missing_chip = frame / 40 % CHIP_COUNT;
  }
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      int is_board = holds((Box){left, top, BOARD.width, BOARD.height}, x, y);
      int level = is_board ? board(x - left, y - top, missing_chip) : 20;
      pixels[y * WIDTH + x] = level + next(&state) % 8;
    }
  }
}
