/* The hooks of profiling.h, as they vanish from the plain build. */
#ifndef SPQ_HOOKS_NO_PROFILING_H
#define SPQ_HOOKS_NO_PROFILING_H

#define SPQ_LOOK_IN_RUN(last_cost) ((void)0)
#define SPQ_NOTE_INSTRUCTION(address) ((void)0)
#define SPQ_BEFORE_PUSH() ((void)0)

#define SPQ_CALL_BEGINS() ((void)0)
#define SPQ_HOST_MAY_CALL() ((void)0)
#define SPQ_CONSTRUCTION_BEGINS() ((void)0)
#define SPQ_JOB_BEGINS() ((void)0)
#define SPQ_TIMED_BEGINS(name) ((void)0)
#define SPQ_TIMED_ENDS() ((void)0)
#define SPQ_BLOCK_IS_TIMED() ((void)0)

#define SPQ_BLOCK_HAS_GHOST_OF(rt, function) ((void)0)
#define SPQ_GHOST_FOR_FRAME(rt, frame) ((void)0)
#define SPQ_GHOST_FOR_JOB(rt, job) ((void)0)
#define SPQ_GHOST_ENDS(rt) ((void)0)
#define SPQ_FRAME_FREED(rt, frame) ((void)0)
#define SPQ_ORIGIN_FIELDS
#define SPQ_ORIGIN_NOTED(rt, job, work) ((void)0)
#define SPQ_ORIGIN_FREED(rt, job) ((void)0)
#define SPQ_GHOST_FOR_JOB_ENDS(rt) ((void)0)

#define SPQ_C_FUNCTION_BEGINS(is_stock) ((void)0)
#define SPQ_C_FUNCTION_ENDS() ((void)0)
#define SPQ_CLASS_FIELDS
#define SPQ_CLASS_CREATED(rt, id) ((void)0)

#define SPQ_DEFINITION_FIELDS
#define SPQ_BYTECODE_FIELDS
#define SPQ_ASSIGNMENT_BEGINS(s) ((void)0)
#define SPQ_ASSIGNMENT_TARGET_ENDS(s) ((void)0)
#define SPQ_ASSIGNED(s) ((void)0)
#define SPQ_PRIVATE_ACCESSOR(fd, is_set, name) ((void)0)
#define SPQ_FUNCTION_COMPILED(b, fd) ((void)0)
#define SPQ_FUNCTION_FREED(rt, function) ((void)0)
#define SPQ_SOURCE_BEGINS(fd, text, size) ((void)0)
#define SPQ_SOURCE_INHERITED(fd, parent) ((void)0)

#define SPQ_LABEL_FIELDS
#define SPQ_LABELS_CAPTURED(holder) ((void)0)
#define SPQ_LABELS_FREED(holder) ((void)0)
#define SPQ_LABELS_ENTERED(job) ((void)0)
#define SPQ_LABELS_LEFT() ((void)0)
#define SPQ_QUEUED_FOR(rt, asker, queueing) (queueing)

#define SPQ_ALLOCATES(type) ((void)0)
#define SPQ_ALLOCATES_OBJECT(rt, class_id) ((void)0)
#define SPQ_ALLOCATED(rt, block, size) (block)
#define SPQ_REALLOCATES(rt, block, old_size, size) ((void)0)
#define SPQ_REALLOCATED(rt, block, old_size) ((void)0)
#define SPQ_FREES(block) ((void)0)
#define SPQ_MARKS_PRIMITIVE(value, mark) ((void)0)
#define SPQ_COLLECTION_BEGINS(rt) ((void)0)
#define SPQ_COLLECTION_ENDS(rt) ((void)0)
#define SPQ_RUNTIME_FIELDS
#define SPQ_RUNTIME_OPENED(rt) ((void)0)
#define SPQ_RUNTIME_CLOSES(rt) ((void)0)
#define SPQ_CASCADE_BEGINS() ((void)0)
#define SPQ_CASCADE_FREES(rt, object) ((void)0)
#define SPQ_CASCADE_ENDS(rt) ((void)0)

#define SPQ_LOOKS_ON_RETURN() ((void)0)

#endif
