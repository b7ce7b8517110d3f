"""A syntax tree to records.

`statements` runs the file from top to bottom, and asks `expressions` for each value. A value that depends on something
unknown, such as a template argument, is a term (`terms`), and a record that holds terms is a prototype (`prototypes`).
A resolver (`resolvers`) later substitutes in them, in LLVM's stages:

    class Op<int n> { int Size = !mul(n, 8); int Twice = !add(Size, Size); }
    multiclass Sized<int n> { def _r : Op<n>; }     // 1. the class's arguments (`templates`): Size = !mul(Sized::n, 8)
    defm load : Sized<4>;                           // 2. the multiclass's and the loops' (`expansion`): Size = 32
                                                    // 3. the def's own fields (`keeper`): Twice = 64

Whatever becomes constant is folded at once. The stages matter because `C<x>` makes an anonymous def, with the next
number, at the moment when `x` becomes known (`instances`).
"""
