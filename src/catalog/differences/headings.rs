//! The headings of `docs/differences.md`.

macro_rules! headings {
    ($($name:ident = $text:literal;)*) => {
        $(pub const $name: &str = $text;)*
        pub const ALL: &[&str] = &[$($name),*];
    };
}

headings! {
    TIED_PLACE = "the place of a tied extreme in an image";
    PLACE_OF_LEAST = "the place of a maximum that is the type's least value";
    INFINITE_EXTREME = "the extreme of infinities";
    AVERAGE_ERRORS = "a signal's average errors";
    NEGATIVE_RELATIVE = "a signal's relative errors of negative values";
    SCALED_UP = "integer results that are scaled up";
    WRAPPED_DOT_PRODUCT = "dot products past 64 bits";
    WRAPPED_COUNT = "counts of bytes that wrap";
    UNSIGNED_NORM = "the infinity norm of 16s AC4";
    EMPTY_MASK = "the infinity norms under an empty mask";
    NAN = "NaN among the values";
    INFINITIES = "infinities that cancel";
    RANGE = "overflow and underflow on the way";
    OFFSET_DEVIATION = "the deviation of values with a large offset";
    LATER_QUALITY = "the quality index of later channels";
    FLAT_QUALITY = "the quality index of a flat image";
    OFFSET_QUALITY = "the quality index of values with a large offset";

    WIDE_LEVELS = "even levels that span more than an int";
    PAST_LAST_BIN = "values past the last even bin, with several channels";
    HIGH_BINS = "16s bins past the 32,768th";
    MANY_ROWS = "integrals of very many rows";
    ELLIPTICAL_RINGS = "elliptical rings that lose pixels";

    TWO_STEPS = "a batch's pair with two steps";
    BORDER = "coefficients at the border, with a large template";
    NARROW_TEMPLATE = "valid Advanced forms with a template one pixel wide";
    SPREADING_NAN = "NaN and infinity in the Advanced forms";
    FLAT_WINDOWS = "flat windows and templates whose sums round";
    FAINT_DETAIL = "coefficients of faint detail on a high level";
    INFINITE_SCORES = "infinite scores that are scaled far down";
    WRAPPED_CORRELATION = "correlations of bytes whose sums pass 32 bits";

    OVERFLOW = "elementwise integers that overflow on the way";
    FAR_SCALES = "scale factors past ±16";
    UNSIGNED_SOURCE = "the unsigned source of nppsMul_16u16s_Sfs";
    SCALE_OF_MULC = "the scale factor of nppsMulC_64f64s_ISfs";
    BY_ZERO = "integer division by zero";
    OFF_BY_ONE = "quotients of 32s that are off by one";
    WHOLE_LOGARITHM = "nppsLn_64f32f";
    CANCELLATION = "small results that cancel";
    SHARED_WORD = "rows that share a word";
}
