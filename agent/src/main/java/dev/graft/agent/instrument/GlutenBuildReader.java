package dev.graft.agent.instrument;

import dev.graft.agent.spark.gluten.GlutenConfigNames;
import dev.graft.agent.support.Accelerator;
import dev.graft.gluten.GlutenBuild;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** Tells which Gluten a class loader holds, and runs none of its code. */
public final class GlutenBuildReader implements Function<ClassLoader, GlutenBuild> {
  /** The two methods, their closures, and the lazy list that the session's has from 1.6.0. */
  private static final Pattern SELECTING_METHODS =
      Pattern.compile(
          GlutenConfigNames.SESSION_METHOD
              + "|"
              + GlutenConfigNames.BACKEND_METHOD
              + "|nativeKeys");

  @Override
  public GlutenBuild apply(ClassLoader loader) {
    Set<String> keys = new HashSet<>();
    for (String name : Arrays.asList(GlutenConfigNames.CLASS_BEFORE_1_3, GlutenConfigNames.CLASS)) {
      try {
        WovenClass.classFileOf(name, loader)
            .map(OpenedClassReader::of)
            .ifPresent(reader -> reader.accept(new KeyCollector(keys), ClassReader.SKIP_DEBUG));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return GlutenBuild.of(
        Accelerator.GLUTEN.version(loader),
        Accelerator.GLUTEN.buildProperty(loader, "revision").orElse(""),
        keys);
  }

  private static final class KeyCollector extends ClassVisitor {
    private final Set<String> keys;

    KeyCollector(Set<String> keys) {
      super(OpenedClassReader.ASM_API);
      this.keys = keys;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      if (!SELECTING_METHODS.matcher(name).find()) {
        return null;
      }
      return new MethodVisitor(OpenedClassReader.ASM_API) {
        @Override
        public void visitLdcInsn(Object constant) {
          if (constant instanceof String && ((String) constant).matches("spark\\.[\\w.-]+")) {
            keys.add((String) constant);
          }
        }
      };
    }
  }
}
