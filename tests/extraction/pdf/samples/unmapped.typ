// typst compile unmapped.typ
#set page(width: 9cm, height: 4cm, margin: 1cm)
#set text(font: "Noto Sans CJK JP")
正方形の周の長さは次のとおり。
$ L = 4 a $
