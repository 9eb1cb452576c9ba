package mpi;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Turns the JDK's failures into MPI's error classes. */
final class FileErrors {
    private FileErrors() {}

    static MPIException of(String name, IOException cause) {
        String reason = cause instanceof FileSystemException known ? known.getReason() : cause.getMessage();
        int errorClass = MPI.ERR_IO;
        if (cause instanceof NoSuchFileException) {
            errorClass = MPI.ERR_NO_SUCH_FILE;
            reason = "no such file or directory";
        } else if (cause instanceof FileAlreadyExistsException) {
            errorClass = MPI.ERR_FILE_EXISTS;
            reason = "it exists already";
        } else if (cause instanceof AccessDeniedException) {
            errorClass = MPI.ERR_ACCESS;
            reason = "permission denied";
        } else if (reason != null) {
            errorClass = switch (reason) {
                case "No space left on device" -> MPI.ERR_NO_SPACE;
                case "Disk quota exceeded" -> MPI.ERR_QUOTA;
                case "Read-only file system" -> MPI.ERR_READ_ONLY;
                case "Is a directory", "Not a directory", "File name too long" -> MPI.ERR_BAD_FILE;
                default -> MPI.ERR_IO;
            };
        }
        return new MPIException(errorClass, "'" + name + "': " + (reason == null ? cause : reason));
    }
}
