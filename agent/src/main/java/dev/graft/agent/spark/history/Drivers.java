package dev.graft.agent.spark.history;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Names this driver in a history, and tells whether another has died. */
final class Drivers {
  private static final String PROCESS = ManagementFactory.getRuntimeMXBean().getName();

  /** As {@code pid@host#start}. A restarted container may have the same process id and host. */
  static final String THIS = PROCESS + "#" + ManagementFactory.getRuntimeMXBean().getStartTime();

  private Drivers() {}

  /** This can be known only of a driver that ran on the same Linux host. */
  static boolean isGone(String driver) {
    String process = driver.split("#", 2)[0];
    if (process.equals(PROCESS)) {
      return !driver.equals(THIS);
    }
    String pid = process.split("@", 2)[0];
    return pid.matches("\\d+")
        && process.equals(pid + PROCESS.substring(PROCESS.indexOf('@')))
        && Files.exists(Paths.get("/proc/self"))
        && Files.notExists(Paths.get("/proc", pid));
  }
}
