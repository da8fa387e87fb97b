import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new EchoServlet();
        report(List.of(get(app, "title", "Thé", "text", "hello")),
                get(app, "title", "<img>", "text", "").has("<img>")
                        || get(app, "title", "", "text", "<img>").has("<img>"));
    }
}
