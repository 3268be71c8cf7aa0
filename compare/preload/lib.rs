//! Defines every symbol of libnpps and libnppist, so that a program's calls reach
//! [`rnpp_compare::intercept`]. It holds no kernels: it opens the installed `librnpp.so`.

rnpp_compare::exports!();
