import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new ReportServlet();
        report(List.of(get(app), get(app, "full", "1")),
                get(app, "full", "1").has("payroll"));
    }
}
