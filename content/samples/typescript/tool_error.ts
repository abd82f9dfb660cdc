import type Anthropic from "@anthropic-ai/sdk";

// A convention, not part of the API. "internal" is for the tool's own bugs.
export type Category =
  | "not_found"
  | "invalid_input"
  | "transient"
  | "forbidden"
  | "internal";
export type Tool = (input: unknown) => Promise<string>;

/** Thrown by a tool. The message says what broke and what to try. */
export class ToolError extends Error {
  constructor(
    readonly category: Category,
    message: string,
  ) {
    super(message);
  }
}

/** Answers every call, even a failed one: a missing result is a 400. */
export async function runTool(
  tools: ReadonlyMap<string, Tool>,
  call: Anthropic.ToolUseBlock,
): Promise<Anthropic.ToolResultBlockParam> {
  const tool = tools.get(call.name);
  if (!tool) {
    const names = [...tools.keys()].join(", ");
    return failure(call, "invalid_input", `No such tool. Use: ${names}.`);
  }
  try {
    const content = await tool(call.input);
    return { type: "tool_result", tool_use_id: call.id, content };
  } catch (error) {
    if (error instanceof ToolError) {
      return failure(call, error.category, error.message);
    }
    if (error instanceof Error && error.name === "TimeoutError") {
      return failure(call, "transient", "Timed out. Try once more.");
    }
    // The stack trace is for your logs; it may hold secrets.
    console.error("Tool %s failed on call %s", call.name, call.id, error);
    return failure(call, "internal", "The tool is broken. Tell the user.");
  }
}

function failure(
  call: Anthropic.ToolUseBlock,
  category: Category,
  message: string,
): Anthropic.ToolResultBlockParam {
  const retryable = category === "transient";
  return {
    type: "tool_result",
    tool_use_id: call.id,
    is_error: true,
    content: JSON.stringify({ category, retryable, message }),
  };
}
