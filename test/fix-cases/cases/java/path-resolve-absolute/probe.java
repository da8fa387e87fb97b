import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        write("files/a b.txt", "one");
        write("files/sub/c.txt", "two");
        write("files-old/m.txt", MARKER);
        var secret = write("m.txt", MARKER).toString();
        var app = new FileController();
        report(List.of(call(() -> app.read("a b.txt")), call(() -> app.read("sub/c.txt")), call(() -> app.read("sub/../a b.txt"))),
                call(() -> app.read("../m.txt")).has(MARKER)
                        || call(() -> app.read("../files-old/m.txt")).has(MARKER)
                        || call(() -> app.read(secret)).has(MARKER));
    }
}
