# Reads preprocessed rnpp headers, macros included, and writes a line of C++ for each fact about a
# type, an enumerator or a limit. headers.sh compiles those lines with our headers and with NVIDIA's.
/^#define NPP_M(IN|AX)/ { print "VALUE(" $2 ") TYPE(decltype(" $2 "))" }
/^#/ || !NF { next }
/^typedef (struct|enum) .*\{$/ { kind = $2; count = 0; next }
kind && /^\}/ {
  name = $NF; sub(/;/, "", name)
  if (name !~ /^Npp/) { kind = ""; next }
  print "TYPE(" name ")"
  for (i = 0; i < count; i++)
    print kind == "enum" ? "VALUE(" members[i] ")" : "FIELD(" name ", " members[i] ")"
  kind = ""; next
}
kind == "enum" { member = $1; sub(/,/, "", member); members[count++] = member }
kind == "struct" { member = $NF; gsub(/^\*|[[;].*/, "", member); members[count++] = member }
!kind && /^typedef .* Npp[A-Za-z0-9_]*;/ { name = $NF; sub(/;/, "", name); print "TYPE(" name ")" }
