/* Loads each DLL that its arguments name. It prints the backend of the last, and which other DLLs
 * were loaded before the first call. */
#include <stdio.h>
#include <windows.h>

int main(int count, char** arguments) {
  HMODULE library = NULL;
  for (int i = 1; i < count; i++) {
    if (!(library = LoadLibraryA(arguments[i]))) return 3;
  }
  if (GetModuleHandleA("nvcuda.dll")) puts("loading it loaded the driver");
  if (GetModuleHandleA("nppc64_13.dll")) puts("loading it loaded libnppc");
  const char* (*backend)(void) = (void*)GetProcAddress(library, "rnppGetBackendName");
  const char* name = !backend ? "NVIDIA's" : backend() ? backend() : "refused";
  puts(name);
  FreeLibrary(library);
  if (GetModuleHandleA(arguments[count - 1])) puts("it stays loaded");
  return 0;
}
