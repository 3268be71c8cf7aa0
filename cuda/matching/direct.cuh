// The point and column kernels, for tiny and flat templates. Each thread scores ROWS vertically
// adjacent windows straight from global memory, and sums the template for itself, so there is no
// barrier and no start-up cost. It sums the template in the same order as a window, so a copy of
// the template scores exactly 1.
#pragma once

#include "matching/extremes.cuh"
#include "matching/measures.cuh"

template <class Measure, int ROWS>
struct Direct {
  using T = typename Measure::Element;
  using W = Word<T>;

  const MatchParams& p;
  // Where the thread's first window starts in the source.
  uint32_t channel, left, top;
  Window<W> windows[ROWS] = {}, own = {};
  W pivots[ROWS] = {}, centre = 0;

  // Adds HEIGHT rows of the template, from row `y` on.
  template <int HEIGHT>
  DEVICE void add_rows(uint32_t y) {
#pragma unroll 1
    for (uint32_t x = 0; x < p.pattern.width; x += p.channels) {
      Column<T, ROWS + HEIGHT - 1> source;
      source.load(p.source, left + x, top + y);
      W pattern[HEIGHT];
      unrolled<HEIGHT>([&](int i) {
        pattern[i] = lone_word<T>(global<T>(address_of<T>(p.pattern, channel + x, y + i)));
      });
      unrolled<HEIGHT>([&](int i) {
        const W tap = pattern[i] - centre;
        add_moments(own, tap);
        unrolled<ROWS>([&](int row) {
          const W word = lone_word<T>(source.samples[row + i]) - pivots[row];
          windows[row].main = Measure::add(word, tap, windows[row].main);
          add_moments(windows[row], word);
        });
      });
    }
  }

  static DEVICE void add_moments(Window<W>& window, W word) {
    window.squares = add_products(word, word, window.squares);
    if constexpr (Measure::CENTRED) window.values = add_values(word, window.values);
  }

  // Adds up to COUNT pixels of the template's row `y`, from pixel `x` on.
  template <int COUNT>
  DEVICE void add_pixels(uint32_t x, uint32_t y, uint32_t count) {
    const uint32_t at = x * p.channels, width = top + y < p.source.height ? p.source.width : 0;
    const T* source_row = &global<T>(address_of<T>(p.source, 0, top + y));
    const T* pattern_row = &global<T>(address_of<T>(p.pattern, channel + at, y));
    W source[COUNT], pattern[COUNT];
    unrolled<COUNT>([&](uint32_t i) {
      const uint32_t column = left + at + i * p.channels;
      source[i] = lone_word<T>(i < count && column < width ? source_row[column] : 0);
      pattern[i] = lone_word<T>(i < count ? pattern_row[i * p.channels] : 0);
    });
    Window<W> window{}, part{};
    unrolled<COUNT>([&](uint32_t i) {
      const W word = i < count ? source[i] - pivots[0] : 0,
              tap = i < count ? pattern[i] - centre : 0;
      window.main = Measure::add(word, tap, window.main);
      add_moments(window, word), add_moments(part, tap);
    });
    windows[0].main += window.main;
    windows[0].squares += window.squares, own.squares += part.squares;
    windows[0].values += window.values, own.values += part.values;
  }

  DEVICE void add_by_rows() {
#pragma unroll 1
    for (uint32_t y = 0; y < p.pattern.height; ++y) {
      uint32_t x = 0;
#pragma unroll 1
      for (; x + ROW_BATCH <= p.columns; x += ROW_BATCH) add_pixels<ROW_BATCH>(x, y, ROW_BATCH);
#pragma unroll 1
      for (; x < p.columns; x += 4) add_pixels<4>(x, y, p.columns - x);
    }
  }

  DEVICE void add_by_columns() {
    uint32_t y = 0;
#pragma unroll 1
    for (; y + 3 <= p.pattern.height; y += 3) add_rows<3>(y);
    if (y + 2 == p.pattern.height) add_rows<2>(y);
    if (y + 1 == p.pattern.height) add_rows<1>(y);
  }

  DEVICE void add_template() { ROWS == 1 ? add_by_rows() : add_by_columns(); }

  // The pivots are the first samples of the windows and of the template. If there are more than a
  // few samples, one pass over them moves the pivots to the means.
  DEVICE void choose_pivots() {
    Column<T, ROWS> firsts;
    firsts.load(p.source, left, top);
    unrolled<ROWS>([&](int row) { pivots[row] = firsts.samples[row]; });
    centre = global<T>(address_of<T>(p.pattern, channel, 0));
    if (p.pixels <= MOST_ONE_PASS_AREA) return;
    Direct offsets = *this;
    offsets.add_template();
    const W per_pixel = area_in<W>(p).per_pixel;
    unrolled<ROWS>([&](int row) { pivots[row] += offsets.windows[row].values * per_pixel; });
    centre += offsets.own.values * per_pixel;
  }
};

// A block's threads form rows of 2^width_bits samples.
template <class Measure, int ROWS, class T = typename Measure::Element>
DEVICE void match_direct(const MatchParams& p) {
  const uint32_t x = (blockIdx.x << p.width_bits) + (threadIdx.x & (1 << p.width_bits) - 1);
  const uint32_t y = (blockIdx.y * DIRECT_THREADS + threadIdx.x >> p.width_bits) * ROWS;
  const uint32_t channel = p.channels == 3 ? x % 3 : x & p.channels - 1;
  if (x >= p.scores.width || y >= p.scores.height || channel >= p.scored_channels) return;
  Direct<Measure, ROWS> sums{p, channel, x - p.left, y - p.above};
  if constexpr (IS_PIVOTED<Measure>) sums.choose_pivots();
  sums.add_template();

  const auto summary =
      summary_of<Measure, Word<T>>(p, sums.centre, sums.own.values, sums.own.squares);
  bool has_suspect = is_suspect<T>(summary.energy.value(), sums.centre);
  const uint32_t count = min(p.scores.height - y, ROWS);
  Real<T> scores[ROWS];
  unrolled<ROWS>([&](uint32_t row) {
    const auto terms = Measure::terms(p, sums.windows[row], summary, sums.pivots[row]);
    const Real<T> score = Measure::score(p, terms, summary.energy);
    scores[row] = is_plain_sum<Measure>(p) ? terms.numerator : score;
    has_suspect |= row < count && is_suspect<T>(terms.energy, sums.pivots[row]);
  });
  write_scores<T>(p, x, y, scores, count);
  if constexpr (IS_FLOAT<T>) {
    if (!has_suspect || is_plain_sum<Measure>(p)) return;
    const auto search = [&](const Image& image, uint32_t left, uint32_t top, uint32_t rows) {
      const Share channel{0, p.channels, 0, 1};
      return has_extreme<T>(image, channel, left, top, p.pattern.width, rows);
    };
    if (search(p.source, sums.left, sums.top, p.pattern.height + count - 1) ||
        search(p.pattern, channel, 0, p.pattern.height)) {
      write_scaled<Measure>(p, x, y, count);
    }
  }
}
