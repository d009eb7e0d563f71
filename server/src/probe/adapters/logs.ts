/** Lines that DSH prints at its start about bundles and rows that it leaves out. */
export const STARTUP_WARNING = /^dsh: (skipping|disabling)\b/;

/** Log lines about the machine, or about a built-in preset, which say nothing of the preset under test. */
export const ENVIRONMENT_LOG = /^(local-subprocess-runtime|session-title-service): /;
