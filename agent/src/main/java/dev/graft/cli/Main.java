package dev.graft.cli;

import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code java -jar graft.jar}, or {@code spark-submit graft.jar}. */
@Command(
    name = "graft",
    description = "A Java agent for Spark with Comet or Gluten, and its tools.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = CalibrateCommand.class)
public final class Main {
  private Main() {}

  /** Exits with 1 if a command fails, and with 2 if it was used wrongly. */
  public static void main(String[] arguments) {
    int status =
        new CommandLine(new Main())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  String cause =
                      failure instanceof IOException ? failure.getMessage() : failure.toString();
                  command.getErr().println("graft " + command.getCommandName() + ": " + cause);
                  return 1;
                })
            .execute(arguments);
    // YARN takes any exit for a failure.
    if (status != 0) {
      System.exit(status);
    }
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"graft " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
