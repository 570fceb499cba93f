/*
 * More entries for QuickJS's table of lines. It has them only at names, operators and calls, so
 * `const list = []` or `return this.x` would count as the line before, which may never have run.
 * So would whatever follows a branch, unless the place of the whole is located again after it.
 * Both builds have them, since an error's stack comes from the same table.
 */
#ifndef SPQ_HOOKS_LOCATING_H
#define SPQ_HOOKS_LOCATING_H

typedef struct spq_token_place {
    int line;
    int column;
} spq_token_place;

#define SPQ_TOKEN_PLACE(s) ((spq_token_place){(s)->token.line_num, (s)->token.col_num})
#define SPQ_KEEP_PLACE(s, name) const spq_token_place name = SPQ_TOKEN_PLACE(s)

#define SPQ_LOCATION_FIELDS int spq_located_line;
#define SPQ_LOCATED(fd, line) ((fd)->spq_located_line = (line))

/* The code that is emitted next is at `place`. */
#define SPQ_LOCATE(s, place) emit_source_loc_at(s, (place).line, (place).column)

/* Within a statement, the columns on one line stay QuickJS's own. */
#define SPQ_LOCATE_LINE(s, place) \
    ((s)->cur_func->spq_located_line != (place).line ? SPQ_LOCATE(s, place) : (void)0)

#define SPQ_LOCATE_TOKEN(s) SPQ_LOCATE_LINE(s, SPQ_TOKEN_PLACE(s))

/* A `break` or a `continue` may be folded into the test before it, which runs more often. */
#define SPQ_LOCATE_STATEMENT(s)                                                             \
    ((s)->token.val == '{' || (s)->token.val == TOK_BREAK || (s)->token.val == TOK_CONTINUE \
         ? (void)0                                                                          \
         : emit_source_loc(s))

#endif
