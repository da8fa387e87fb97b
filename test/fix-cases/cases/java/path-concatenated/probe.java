import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        write("files/a b.txt", "one");
        write("files/sub/c.txt", "two");
        write("files-old/m.txt", MARKER);
        write("m.txt", MARKER);
        var app = new PageServlet();
        report(List.of(get(app, "page", "a b"), get(app, "page", "sub/c")),
                get(app, "page", "../m").has(MARKER)
                        || get(app, "page", "../files-old/m").has(MARKER));
    }
}
