// NPP's element types, and small helpers for values in registers.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#define DEVICE __device__ __forceinline__

constexpr int WARP = 32;
constexpr unsigned WHOLE_WARP = ~0u;

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re, im;
};

using Npp8u = uint8_t;
using Npp8s = int8_t;
using Npp16u = uint16_t;
using Npp16s = int16_t;
using Npp32u = uint32_t;
using Npp32s = int32_t;
using Npp64s = int64_t;
using Npp32f = float;
using Npp64f = double;
using Npp16sc = Complex<int16_t>;
using Npp32sc = Complex<int32_t>;
using Npp64sc = Complex<int64_t>;
using Npp32fc = Complex<float>;
using Npp64fc = Complex<double>;
using int128_t = __int128;

template <class T>
struct PartOf {
  using Type = T;
};
template <class T>
struct PartOf<Complex<T>> {
  using Type = T;
};

// The type of the real and imaginary parts of a complex type. For a real type, it is that type.
template <class T>
using Part = typename PartOf<T>::Type;

template <class T>
constexpr bool IS_COMPLEX = !std::is_same_v<T, Part<T>>;
template <class T>
constexpr bool IS_FLOAT = std::is_floating_point_v<Part<T>>;
// Whether several elements fit in a 32-bit word, so that one SIMD instruction can process them all.
template <class T>
constexpr bool IS_PACKED = sizeof(T) < 4;

template <bool CONDITION, class A, class B>
using If = std::conditional_t<CONDITION, A, B>;

// The numeric limits of a type, as constants that device code can read. For floats, BOTTOM and TOP
// are the infinities.
template <class T>
struct Ends {
  using Limits = std::numeric_limits<T>;
  static constexpr T LEAST_FINITE = Limits::lowest();
  static constexpr T GREATEST_FINITE = Limits::max();
  static constexpr T BOTTOM = Limits::has_infinity ? -Limits::infinity() : LEAST_FINITE;
  static constexpr T NOT_A_NUMBER = Limits::quiet_NaN();
  static constexpr T TOP = Limits::has_infinity ? Limits::infinity() : GREATEST_FINITE;
};

// The type that holds one element in a register: 8-bit and 16-bit integers are widened to int.
template <class T>
using Register = If<IS_PACKED<T>, int, T>;

template <class T, int N>
struct Array {
  T at[N];
};

// Reinterprets the leading bytes of `from` as a To. If To is longer, its other bytes are zero.
template <class To, class From>
DEVICE To reinterpret(const From& from) {
  To to{};
  memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

// Calls `body` with 0 to N-1 in an unrolled loop, so that arrays indexed by it stay in registers.
template <int N, class Body>
DEVICE void unrolled(Body body) {
#pragma unroll
  for (int i = 0; i < N; ++i) body(i);
}
