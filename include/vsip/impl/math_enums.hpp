// [math.enum]
#pragma once

namespace vsip
{

enum mat_op_type { mat_ntrans, mat_trans, mat_herm, mat_conj };
enum product_side_type { mat_lside, mat_rside };
enum storage_type { qrd_nosaveq, qrd_saveq1, qrd_saveq, svd_uvnos, svd_uvpart, svd_uvfull };

} // namespace vsip
