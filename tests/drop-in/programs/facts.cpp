// Prints what the compiler makes of the facts in facts.inc, which facts.awk writes.
#include <npp.h>

#include <cstddef>
#include <cstdio>
#include <typeinfo>

#define VALUE(name) std::printf("%s = %La\n", #name, static_cast<long double>(name));
#define TYPE(T) \
  std::printf("%s is %s, %zu bytes aligned to %zu\n", #T, typeid(T).name(), sizeof(T), alignof(T));
#define FIELD(T, field) \
  std::printf("%s.%s at %zu is %s\n", #T, #field, offsetof(T, field), typeid(T().field).name());

int main() {
#include "facts.inc"
}
