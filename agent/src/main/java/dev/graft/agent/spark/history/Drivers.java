package dev.graft.agent.spark.history;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Names this driver in a history, and tells whether another has died. */
final class Drivers {
  /** As {@code pid@host}. */
  static final String THIS = ManagementFactory.getRuntimeMXBean().getName();

  private Drivers() {}

  /** This can be known only of a driver that ran on the same Linux host. */
  static boolean isGone(String driver) {
    String pid = driver.split("@", 2)[0];
    return pid.matches("\\d+")
        && driver.equals(pid + THIS.substring(THIS.indexOf('@')))
        && Files.exists(Paths.get("/proc/self"))
        && Files.notExists(Paths.get("/proc", pid));
  }
}
