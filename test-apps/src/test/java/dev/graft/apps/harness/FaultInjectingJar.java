package dev.graft.apps.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;

/** Makes each of Graft's own methods call {@link FaultInjector#pass} first. */
final class FaultInjectingJar extends ClassVisitor {
  private final String type;

  private FaultInjectingJar(String type, ClassVisitor next) {
    super(Opcodes.ASM9, next);
    this.type = type;
  }

  static Path copy(Path jar, Path copy) throws IOException {
    try (JarFile input = new JarFile(jar.toFile());
        JarOutputStream output = new JarOutputStream(Files.newOutputStream(copy))) {
      for (JarEntry entry : Collections.list(input.entries())) {
        byte[] bytes = input.getInputStream(entry).readAllBytes();
        output.putNextEntry(new JarEntry(entry.getName()));
        output.write(
            entry.getName().matches("dev/graft/(?!shaded).*\\.class") ? wire(bytes) : bytes);
      }
    }
    return copy;
  }

  private static byte[] wire(byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String type = reader.getClassName().substring("dev/graft/".length()).replace('/', '.');
    reader.accept(new FaultInjectingJar(type, writer), 0);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] thrown) {
    return new MethodVisitor(api, super.visitMethod(access, name, descriptor, signature, thrown)) {
      @Override
      public void visitCode() {
        super.visitCode();
        visitLdcInsn(type + "." + name);
        String injector = Type.getInternalName(FaultInjector.class);
        visitMethodInsn(Opcodes.INVOKESTATIC, injector, "pass", "(Ljava/lang/String;)V", false);
      }
    };
  }
}
