export const ExitCode = {
  scriptFailed: 1,
  budgetBroken: 1,
  ourError: 2,
  // As a shell reports death by SIGINT and by SIGPIPE.
  interrupted: 130,
  brokenPipe: 141,
} as const;
