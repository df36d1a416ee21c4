package dev.graft.agent.support;

import org.jspecify.annotations.Nullable;

/** A value that holds on one thread, from the start of a hooked method to its end. Scopes nest. */
public final class ThreadScope<T> {
  /** Not private, or leaving would call an accessor first, and could overflow the stack there. */
  @SuppressWarnings("ThreadLocalUsage") // Each scope lives as long as the runtime.
  final ThreadLocal<@Nullable Frame> current = new ThreadLocal<>();

  public Frame enter(T value) {
    Frame frame = new Frame(value, current.get());
    current.set(frame);
    return frame;
  }

  /** The value of the innermost scope, or null outside any. */
  public @Nullable T value() {
    Frame frame = current.get();
    return frame == null ? null : frame.value;
  }

  /** One entry into the scope. */
  public final class Frame {
    private final T value;
    private final @Nullable Frame outer;

    private Frame(T value, @Nullable Frame outer) {
      this.value = value;
      this.outer = outer;
    }

    public void leave() {
      if (outer == null) {
        current.remove();
      } else {
        current.set(outer);
      }
    }
  }
}
