/* A simulated camera over a conveyor of circuit boards, so that the example needs no files. */
#pragma once

enum { WIDTH = 1280, HEIGHT = 960 };

typedef struct {
  int x, y, width, height;
} Box;

/* Where the board lies in the reference image, and the most that a frame's is shifted from there.
 */
static const Box BOARD = {160, 120, 960, 720};
enum { PLAY = 96 };

/* Within the board: the mark by which it is found, and the chips. */
static const Box MARK = {24, 24, 64, 64};
enum { CHIP_COUNT = 4 };
static const Box CHIPS[CHIP_COUNT] = {
    {160, 140, 220, 160}, {540, 100, 300, 120}, {120, 440, 160, 200}, {460, 360, 360, 260}};

/* Fills WIDTH x HEIGHT grey pixels. Frame 0 is the reference. Every 40th board lacks a chip. */
void take_frame(int frame, unsigned char* pixels);
