/*
 * More entries for QuickJS's table of lines. It has them only at names, operators and calls, so
 * `const list = []` or `return this.x` would count as the line before, which may never have run.
 * Both builds have them, since an error's stack comes from the same table.
 */
#ifndef SPQ_HOOKS_LOCATING_H
#define SPQ_HOOKS_LOCATING_H

#define SPQ_LOCATION_FIELDS int spq_located_line;
#define SPQ_LOCATED(fd, line) ((fd)->spq_located_line = (line))

/* Keeps the place of the current token, for code that is emitted later. */
#define SPQ_KEEP_PLACE(s)                          \
    const int spq_kept_line = (s)->token.line_num; \
    const int spq_kept_column = (s)->token.col_num

/* A `break` or a `continue` may be folded into the test before it, which runs more often. */
#define SPQ_STATEMENT_BEGINS(s)                                                                   \
    SPQ_KEEP_PLACE(s);                                                                            \
    if ((s)->token.val != '{' && (s)->token.val != TOK_BREAK && (s)->token.val != TOK_CONTINUE) { \
        emit_source_loc(s);                                                                       \
    }

/* For the jump or the return after it, which must not count as one of its branches. */
#define SPQ_STATEMENT_ENDS(s) emit_source_loc_at(s, spq_kept_line, spq_kept_column)

/* Within a statement, the columns on one line stay QuickJS's own. */
#define SPQ_LOCATE_LINE(s, line, column) \
    ((s)->cur_func->spq_located_line != (line) ? emit_source_loc_at(s, line, column) : (void)0)

#define SPQ_LOCATE_TOKEN(s) SPQ_LOCATE_LINE(s, (s)->token.line_num, (s)->token.col_num)
#define SPQ_LOCATE_KEPT_PLACE(s) SPQ_LOCATE_LINE(s, spq_kept_line, spq_kept_column)

#endif
